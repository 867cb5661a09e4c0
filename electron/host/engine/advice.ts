const LINUX =
  "Install the OpenCL driver for your graphics card, or PoCL to run on the processor: " +
  "`sudo apt install pocl-opencl-icd` on Debian and Ubuntu, `sudo dnf install pocl` on Fedora, " +
  "`sudo pacman -S pocl` on Arch.";

const ADVICE: Partial<Record<NodeJS.Platform, string>> = {
  win32:
    "Install the current graphics driver from NVIDIA, AMD or Intel, which includes OpenCL. " +
    "To run on the processor, install Intel's CPU Runtime for OpenCL Applications.",
  darwin:
    "macOS includes OpenCL, but a virtual machine may offer no device. Run on the Mac itself, or update macOS.",
};

/** How to get an OpenCL device on this kind of system. */
export function driverAdvice(platform: NodeJS.Platform): string {
  return ADVICE[platform] ?? LINUX;
}
