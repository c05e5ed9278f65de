"""`python -m patternmart`."""

from patternmart.cli import main

if __name__ == "__main__":
    main()
