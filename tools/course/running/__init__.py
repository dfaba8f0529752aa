"""The code that runs inside the sandbox, beside the students' and the lecturer's cells."""
