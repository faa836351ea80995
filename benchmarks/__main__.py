from benchmarks.cli import main

if __name__ == "__main__":  # some measures spawn processes, which import this again
    main(prog_name="python -m benchmarks")
