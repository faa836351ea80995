"""Looking inside exception groups."""


def leaves_of(error: BaseException) -> list[BaseException]:
    """The exceptions in a group, however deeply nested. Any other error is its own only leaf."""
    if isinstance(error, BaseExceptionGroup):
        return [leaf for member in error.exceptions for leaf in leaves_of(member)]
    return [error]
