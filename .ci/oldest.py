"""Print a pin for each dependency, at the oldest version that pyproject.toml allows."""

import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text())["project"]
extras = project["optional-dependencies"]
del extras["dev"], extras["docs"], extras["test"]
for requirements in (project["dependencies"], *extras.values()):
    for requirement in requirements:
        name, oldest = requirement.split(">=")
        print(f"{name}=={oldest}")
