"""Ghost text: the likely continuation of the code, shown in grey after the cursor."""
