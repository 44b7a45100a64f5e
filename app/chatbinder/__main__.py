"""`python -m chatbinder` is the `chatbinder` command."""

from chatbinder.cli import command

if __name__ == "__main__":
    command()
