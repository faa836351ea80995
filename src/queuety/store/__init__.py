"""All of Queuety's SQL.

SQLAlchemy costs half a second and 30 MB, which `import queuety` and a plain executor should not
pay. So they import nothing from here, and reach it through `Core.store` when they first need it.
"""
