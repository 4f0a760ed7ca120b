from iconoid.cli.arguments.base import Commands, actions_of, as_json, collection, command, remote


def add_commands(commands: Commands) -> None:
    summary = "discover, name, index and publish landmarks"
    build = command(commands, "build", "building.build", summary, collection, remote)
    example = "such as min_photos=3; `iconoid builds options` lists them"
    build.add_argument("--set", action="append", default=[], metavar="OPTION=VALUE", help=example)
    build.add_argument("--draft", action="store_true", help="do not publish it")

    actions = actions_of(commands, "builds", "compare, publish, roll back and prune builds")
    command(actions, "list", "building.list_builds", "list the builds, newest first", collection, as_json)
    summary = "list the build options, or save the collection's defaults"
    options = command(actions, "options", "building.list_options", summary, collection, as_json)
    options.add_argument("changes", nargs="*", metavar="OPTION=VALUE", help="save it; OPTION= forgets it")
    options.add_argument("--all", action="store_true", help="also list those for comparing methods")
    compare = command(actions, "compare", "building.compare", "show what a build would change", collection, as_json)
    compare.add_argument("id", metavar="BUILD")
    compare.add_argument("--against", metavar="BUILD", help="default: the published one")
    publish = command(actions, "publish", "building.publish", "answer from a draft or an earlier build", collection)
    publish.add_argument("id", metavar="BUILD")
    command(actions, "rollback", "building.roll_back", "answer from the build that was published before", collection)
    prune = command(actions, "prune", "building.prune", "delete old builds", collection)
    prune.add_argument("--keep", type=int, metavar="COUNT", help="default: the collection's keep_builds")
