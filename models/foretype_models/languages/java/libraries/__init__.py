"""Types of the JDK and of dependencies, read from their archives class by class."""
