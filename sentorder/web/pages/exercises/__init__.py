"""/exercises: worksheets and quizzes, and grading a class. The server keeps nothing, and only advice needs a model."""
