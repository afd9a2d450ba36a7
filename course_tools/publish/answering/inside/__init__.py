"""What runs under Pyodide. It imports only the standard library, the checker and the exercises."""
