from priorline.cli import main

main()
