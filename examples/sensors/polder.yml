# A small project to try Polder on. `polder demo` starts from a copy of it.
specs: [tables]

targets:
  dev:
    default: true
    vars: {catalog: dev}
  prod:
    vars: {catalog: prod}
