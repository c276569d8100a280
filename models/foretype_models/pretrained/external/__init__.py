"""The client of the user's own llama.cpp or Ollama server."""
