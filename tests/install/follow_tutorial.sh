# For sourcing. follow_tutorial PAGE runs the page's `sh` blocks, and applies its `diff`
# blocks. Each must match exactly once.

replace_in_file() {
    local file=$1 before=$2 after=$3 text
    text=$(<"$file")$'\n'
    if [[ $text != *"$before"* || ${text#*"$before"} == *"$before"* ]]; then
        printf 'the tutorial expects exactly one occurrence of this text in %s:\n%s' "$file" "$before" >&2
        return 1
    fi
    printf '%s' "${text%%"$before"*}$after${text#*"$before"}" >"$file"
}

follow_tutorial() {
    local lines line kind='' file before after
    mapfile -t lines <"$1"
    for line in "${lines[@]}"; do
        case $kind:$line in
        ':```'*) kind=${line#'```'} before='' after='' ;;
        'diff:```') replace_in_file "$file" "$before" "$after" && kind='' || return 1 ;;
        *':```') kind='' ;;
        sh:*) eval "$line" ;;
        'diff:--- '*) file=${line#--- } ;;
        diff:+*) after+=${line:1}$'\n' ;;
        diff:-*) before+=${line:1}$'\n' ;;
        diff:*) before+=${line:1}$'\n' after+=${line:1}$'\n' ;;
        esac
    done
}
