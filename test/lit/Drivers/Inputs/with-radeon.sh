#!/bin/sh
# Runs a command where the only device node is an AMD GPU's. Needs a mount namespace of its own.
set -e
mount -t tmpfs none /dev
mount -t tmpfs none /sys/class
mkdir -p /dev/dri /sys/class/drm/renderD128/device
touch /dev/dri/renderD128
echo 0x1002 >/sys/class/drm/renderD128/device/vendor
exec "$@"
