"""The only code that knows it runs in Pyodide."""
