"""Reads Maven and Gradle builds to learn what each file is compiled against. Nothing is run or fetched."""
