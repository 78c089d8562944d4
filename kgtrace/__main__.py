from kgtrace.cli import main

main()
