package eigenlight.instruments.link;

import eigenlight.io.InputException;

/** The addresses that a {@link Link} can open. */
public final class Addresses {
  private Addresses() {}

  /** Throws unless this is the address of a serial port or a socket. Nothing is opened. */
  public static void check(String address) {
    if (TcpTransport.handles(address)) {
      return;
    }
    InputException.require(
        !address.matches("(?i).*usbtmc.*|(USB|GPIB|TCPIP|ASRL).*::.*"),
        "'"
            + address
            + "' is a USBTMC or VISA address. A bench file takes serial ports and raw sockets, so"
            + " a Thorlabs meter needs its RS-232 or UART pins; for its USB port use --bridge");
    InputException.require(
        !address.contains("://") && address.matches("(?i)COM\\d+|[^\\p{Cntrl}]*/[^\\p{Cntrl}]+"),
        "'" + address + "' is not an address like /dev/ttyUSB0, COM3 or tcp://HOST:5025");
  }
}
