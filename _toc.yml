format: jb-book
root: book/index
parts:
  - caption: Start here
    chapters:
      - file: book/course/start
  - caption: The methods
    numbered: 1
    chapters:
      - file: book/methods/problem
      - file: book/methods/naive_bayes
      - file: book/methods/rocchio
      - file: book/methods/spies
      - file: book/methods/one_dnf
      - file: book/methods/em
      - file: book/methods/iterated_svm
      - file: book/methods/judging
      - file: book/methods/biased_svm
      - file: book/methods/positive_features
      - file: book/methods/levels
  - caption: After the papers
    numbered: 1
    chapters:
      - file: book/later/theory
      - file: book/later/class_prior
      - file: book/later/risk
      - file: book/later/bagging
      - file: book/later/biased_labels
      - file: book/later/twenty_years
      - file: book/later/pretrained
  - caption: Reproducing the papers
    numbered: 1
    chapters:
      - file: book/reproduction/protocol
      - file: book/reproduction/two_step
      - file: book/reproduction/biased_svm
      - file: book/reproduction/mlel_tables
      - file: book/reproduction/mlel_figures
      - file: book/reproduction/headers
      - file: book/reproduction/claims
      - file: book/reproduction/readings
      - file: book/reproduction/claims_appendix
      - file: book/reproduction/your_method
  - caption: Library guide
    numbered: 1
    chapters:
      - file: book/practice/own_files
      - file: book/practice/review
      - file: book/practice/messy_piles
      - file: book/practice/pu_classifier
      - file: book/practice/results
      - file: book/practice/solver
  - caption: For teachers
    chapters:
      - file: book/course/lecture
      - file: book/course/slides
      - file: book/course/handout
      - file: book/course/unit
      - file: book/course/lab
  - caption: Reference
    chapters:
      - file: book/methods/notation
      - file: book/reference/api
      - file: book/reference/parts
      - file: book/reference/paper_index
      - file: book/reference/commands
      - file: book/reference/find
      - file: book/reference/data
      - file: book/reference/store
      - file: book/reference/bibliography
  - caption: For maintainers
    chapters:
      - file: book/reference/contributing
      - file: book/reference/writing
      - file: book/reference/status
