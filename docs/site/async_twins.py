"""A Griffe extension that names each async twin under its method, in place of a second entry."""

import griffe


class AsyncTwins(griffe.Extension):
    def on_class_members(self, *, cls, **_):
        for name, method in [*cls.members.items()]:
            twin = cls.members.get(f"a{name}")
            if twin and method.is_function and method.docstring:
                method.docstring.value += f"\n\nIn async code, use `{twin.name}`."
                cls.del_member(twin.name)
