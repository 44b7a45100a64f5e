"""Word documents: the body is written as strings into the reference document that the build authors."""
