from atebench.cli import main

raise SystemExit(main())
