# The checks come from the checkout's own environment, so they are the versions that CI runs.
repos:
  - repo: local
    hooks:
      - id: lint
        name: make lint
        entry: make lint
        language: system
        types: [python]
        pass_filenames: false
