"""Writes the page's generated files, which tsc and editors need. A build or a check does this too."""

from toolchain import enter_environment

if __name__ == "__main__":
    enter_environment()
    from assemble.declared import generate

    generate()
