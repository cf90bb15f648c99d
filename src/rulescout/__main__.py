from rulescout.cli.main import run

run()
