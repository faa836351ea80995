from benchmarks import environment

if __name__ == "__main__":
    environment.enter()

    from benchmarks.cli import main  # Its imports exist only inside that environment.

    main(prog_name="python -m benchmarks")
