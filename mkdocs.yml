site_name: Queuety
site_dir: build/site
exclude_docs: /site/*.py
not_in_nav: /source/
hooks: [docs/site/outside_files.py]
extra_css: [site/style.css]
watch: [README.md, SECURITY.md, src]

# `make docs` is strict, so each of these fails it.
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false # the default fonts are loaded from another site
  features: [content.code.copy, navigation.footer, navigation.indexes, navigation.sections, search.highlight]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default}
    - {media: "(prefers-color-scheme: dark)", scheme: slate}

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            extensions: [docs/site/async_twins.py]
            filters: ["!^_"]
            inherited_members: true
            line_length: 88
            members_order: alphabetical
            separate_signature: true
            show_bases: false
            show_if_no_docstring: true
            show_overloads: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
            signature_crossrefs: true

nav:
  - Contents: README.md
  - Overview: overview.md
  - tutorial.md
  - Writing jobs:
      - functions.md
      - jobs.md
      - dispatching.md
      - retries.md
      - transactions.md
      - schedules.md
      - limits.md
      - flow-control.md
      - middleware.md
      - streams.md
      - secrets.md
      - testing.md
  - Work of many steps:
      - choosing.md
      - batches.md
      - workflows.md
      - durable-functions.md
  - In production:
      - workers.md
      - databases.md
      - deployment.md
      - finding.md
      - dashboard.md
      - monitoring.md
      - retention.md
      - upgrading.md
      - not-running.md
  - Frameworks and other queues:
      - django.md
      - fastapi.md
      - coming-from-celery.md
      - coming-from-php.md
  - Reference:
      - options.md
      - settings.md
      - command-line.md
      - errors.md
      - API reference:
          - api/README.md
          - api/app.md
          - api/jobs.md
          - api/workflows.md
          - api/records.md
          - api/exceptions.md
          - api/middleware.md
          - api/testing.md
          - api/integrations.md
      - guarantees.md
      - performance.md
      - security.md
  - Working on Queuety:
      - architecture.md
      - contributing.md
