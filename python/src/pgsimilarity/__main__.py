from pgsimilarity.cli import main

main()
