# shellcheck shell=bash
# What an installation for one user consists of. Shared by the checkout's `install` and the bundle's.

program=$HOME/.local/lib/remory
command=$HOME/.local/bin/remory
data_home=${XDG_DATA_HOME:-$HOME/.local/share}
config_home=${XDG_CONFIG_HOME:-$HOME/.config}
menu_entry=$data_home/applications/app.remory.Remory.desktop
icon=$data_home/icons/hicolor/scalable/apps/remory.svg
mac_app=$HOME/Applications/Remory.app
is_upgrade=false
app_was_running=false

tell() { printf 'remory: %s\n' "$*" >&2; }

is_ours() { [[ -L $command && $(readlink "$command") == "$program"/* ]]; }

# An app that was left running would go on with the old code, and no engine.
quit_remory() {
  local answer
  if answer=$("$command" quit --json 2>/dev/null </dev/null); then
    [[ $answer != *'"app": true'* ]] || app_was_running=true
  else
    "$command" stop >/dev/null 2>&1 </dev/null || true
    tell "If Remory is in the tray, quit it from its menu."
  fi
}

# In a session of its own, so that closing this terminal does not end it. Fails where there is no screen.
start_app() {
  if [[ $(uname -s) == Darwin ]]; then
    open "$mac_app"
  else
    [[ -n ${DISPLAY:-}${WAYLAND_DISPLAY:-} ]] && (cd && setsid --fork "$command" </dev/null >/dev/null 2>&1)
  fi
}

connected_agents() {
  "$command" connect --json </dev/null | grep -o '"client": "[a-z-]*"[^{]*"connected": true' | cut -d '"' -f 4
}

# Call before replacing the program.
make_way() {
  if [[ -e $command || -L $command ]] && ! is_ours; then
    tell "$command is not this installer's. Remove it (with pipx or pip, if they made it), then run this again."
    exit 1
  fi
  if is_ours; then
    is_upgrade=true
    quit_remory
  fi
}

# The Exec key is quoted as a shell would, and then has its backslashes and percent signs doubled.
# shellcheck disable=SC2016
exec_quoted() { printf '"%s"' "$(printf %s "$1" | sed -e 's/["`$\\]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')"; }

# integrate PROGRAM RESOURCES
integrate() {
  mkdir -p "${command%/*}"
  ln -sfn "$1" "$command"
  if [[ $(uname -s) == Darwin ]]; then
    mkdir -p "$mac_app/Contents/MacOS"
    cp "$2/Info.plist" "$mac_app/Contents/"
    printf '#!/bin/bash\nexec %q window\n' "$1" >"$mac_app/Contents/MacOS/remory"
    chmod +x "$mac_app/Contents/MacOS/remory"
  else
    mkdir -p "${menu_entry%/*}" "${icon%/*}"
    cp "$2/icons/app.svg" "$icon"
    rm -f "${menu_entry%/*}/remory.desktop" # its earlier name
    { grep -v '^Exec=' "$2/remory.desktop" && printf 'Exec=%s window\n' "$(exec_quoted "$1")"; } >"$menu_entry"
  fi
  tell_what_is_next
}

tell_what_is_next() {
  local client installed
  installed="Installed $("$command" --version)"
  if $app_was_running && start_app; then
    tell "$installed, and started it again."
  else
    tell "$installed. Start it from the menu, or with \`remory\`."
  fi
  [[ :$PATH: == *":${command%/*}:"* ]] ||
    tell "${command%/*} is not on your PATH. Add this to your shell's profile: export PATH=\"\$HOME/.local/bin:\$PATH\""
  $is_upgrade && return
  for client in $(connected_agents); do
    tell "$client was connected by another copy of Remory. To move it to this one: remory connect $client"
  done
  if [[ -e $config_home/autostart/remory.desktop || -e $HOME/Library/LaunchAgents/app.remory.plist ]]; then
    tell "Another copy starts at login. To have this one start, turn \"Start at login\" off and on in its Settings."
  fi
}

# An agent that kept its hooks would report a missing command on every prompt.
disconnect_agents() {
  local client
  for client in $(connected_agents); do
    if "$command" disconnect "$client" --yes </dev/null >/dev/null; then
      tell "Disconnected $client."
    else
      tell "Take Remory out of $client's settings by hand."
    fi
  done
}

data_folder() {
  local usual=$data_home/remory
  [[ $(uname -s) != Darwin ]] || usual="$HOME/Library/Application Support/remory"
  echo "${REMORY_HOME:-$usual}"
}

uninstall() {
  if is_ours; then
    disconnect_agents
    make_way
    rm -f "$command"
  elif [[ ! -d $program ]]; then
    tell "Remory is not installed in $program."
    return
  fi
  rm -rf "$program" "$mac_app"
  rm -f "$menu_entry" "$icon" "$config_home"/autostart/remory{,-????????}.desktop \
    "$HOME"/Library/LaunchAgents/app.remory{,-????????}.plist
  tell "Uninstalled. The vault, its key, its backups and the models have been kept. The data folder is $(data_folder)."
}

# Ends the script unless it is to install.
read_arguments() {
  case $* in
    "") ;;
    --uninstall) uninstall && exit ;;
    *)
      tell "Usage: install [--uninstall]. With no argument it installs or upgrades Remory in $program."
      [[ $* == --help || $* == -h ]] && exit
      exit 2
      ;;
  esac
}
