"""Reads Gradle builds. Scripts are programs and are never run, so only their usual forms are known."""

SCRIPT_ENDINGS = (".gradle", ".gradle.kts")
