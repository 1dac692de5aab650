"""`python -m memtend.cli`."""

from memtend.cli.main import main

if __name__ == "__main__":
    main()
