"""What users define: job classes, handlers, options, payloads and records. No I/O."""
