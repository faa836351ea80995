"""How the `branch_token` of a job of a durable function begins, which tells the store its fate."""

TURN = "turn:"  # runs the function. It is deleted when it completes
STEP = "step:"  # when it completes it keeps no payload or result, for its run has what matters
CAUGHT = "caught"  # a step whose failure the function has acted on. It cannot be retried

TURN_PREFIX = "durable:"  # with the function's name, the name of its turns' handler
