# Git saves its settings by rename, which fails on a file that is mounted. So a command that may save them is
# given a folder of links around a copy, and the copy is written back in place. The lines above set $git.

# common_folder prints the repository of a command line that may save settings.
common_folder() {
	found=
	takes_value=
	for word; do
		shift
		[ -z "$found" ] || continue
		case $takes_value$word in
		-C | -c | --git-dir | --work-tree | --namespace | --config-env) takes_value=yes: ;;
		-* | yes:*) takes_value= ;;
		config | remote | branch) found=yes && continue ;;
		*) return 1 ;;
		esac
		set -- "$@" "$word"
	done
	[ -n "$found" ] && "$git" "$@" rev-parse --path-format=absolute --git-common-dir 2>/dev/null
}

common=$(common_folder "$@") && printf '%s\n' "$repositories" | grep -qxF -e "$common" || exec "$git" "$@"

links=$(mktemp -d) || exit
trap 'rm -rf "$links"' EXIT
ln -s "$common"/* "$links" && rm "$links/config" && cp "$common/config" "$links/config" &&
	cp "$links/config" "$links/config.before" || exit
GIT_COMMON_DIR=$links "$git" "$@"
status=$?
cmp -s "$links/config" "$links/config.before" || cat "$links/config" >"$common/config" || exit
# Renaming the current branch replaces HEAD.
[ -L "$links/HEAD" ] || cat "$links/HEAD" >"$common/HEAD" || exit
exit $status
