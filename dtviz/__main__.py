from dtviz.cli.main import main

main()
