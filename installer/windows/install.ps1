# Installs this checkout for the user, or upgrades to it. -Uninstall keeps the vault.
# Needs Python 3.11 or newer, and Visual Studio's C++ build tools to compile llama.cpp.
param([switch]$Uninstall)
$ErrorActionPreference = 'Stop'

$root = Split-Path (Split-Path $PSScriptRoot)
$program = Join-Path $env:LOCALAPPDATA 'Programs\Remory'
$python = Join-Path $program 'venv\Scripts\python.exe'
$remory = Join-Path $program 'venv\Scripts\remory.exe'
$commands = Join-Path $program 'bin'
$shortcut = Join-Path ([Environment]::GetFolderPath('Programs')) 'Remory.lnk'

function Assert-Done($what) {
    if ($LASTEXITCODE -ne 0) { throw "$what failed. Mend the cause above, then run this again." }
}

function Set-OnPath([bool]$wanted) {
    $folders = @([Environment]::GetEnvironmentVariable('Path', 'User') -split ';' | Where-Object { $_ -and $_ -ne $commands })
    if ($wanted) { $folders += $commands }
    [Environment]::SetEnvironmentVariable('Path', $folders -join ';', 'User')
}

if (Test-Path $remory) {
    if ($Uninstall) {
        (& $remory connect --json | ConvertFrom-Json).clients | Where-Object connected |
            ForEach-Object { & $remory disconnect $_.client --yes }
    }
    & $remory stop | Out-Null
    if (Get-Process | Where-Object { $_.Path -and $_.Path.StartsWith($program) }) {
        throw 'Remory is in use. Quit it and the agents that are connected to it, then run this again.'
    }
}

if ($Uninstall) {
    Remove-Item $program, $shortcut -Recurse -Force -ErrorAction SilentlyContinue
    Remove-ItemProperty 'HKCU:\Software\Microsoft\Windows\CurrentVersion\Run' 'remory' -ErrorAction SilentlyContinue
    Set-OnPath $false
    Write-Host 'Uninstalled. The vault, its key, its backups and the models have been kept.'
    return
}

if (-not (Test-Path $python)) {
    $base = if ($env:PYTHON) { $env:PYTHON } else { 'py' }
    & $base -c 'import sys; sys.exit(sys.version_info < (3, 11))'
    Assert-Done 'Finding Python 3.11 or newer'
    & $base -m venv (Join-Path $program 'venv')
    Assert-Done 'Creating the environment'
}
$pins = Join-Path $program 'venv\constraints.txt'
& $python -I (Join-Path $root 'installer\wheels.py') $python $pins
Assert-Done 'Finding packages that are built for this system'
$recipe = (Join-Path $root 'installer\llama.cmake') -replace '\\', '/'
& $python -m pip install --prefer-binary --constraint $pins $root llama-cpp-python `
    --config-settings "cmake.define.CMAKE_PROJECT_INCLUDE=$recipe"
Assert-Done 'Installing Python packages'

New-Item $commands -ItemType Directory -Force | Out-Null
Copy-Item $remory $commands
Set-OnPath $true
$link = (New-Object -ComObject WScript.Shell).CreateShortcut($shortcut)
$link.TargetPath = Join-Path $program 'venv\Scripts\pythonw.exe'
$link.Arguments = '-P -m remory window'
$link.Save()
Write-Host "Installed $(& $remory --version). Start it from the Start menu, or with remory in a new terminal."
