package eigenlight.instruments;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URISyntaxException;

/** A raw socket, at an address such as {@code tcp://192.168.1.20:5025}. */
final class TcpTransport implements Link.Transport {
  private static final String SCHEME = "tcp://";
  private static final int CONNECT_MILLIS = 3000;

  private final Socket socket = new Socket();

  TcpTransport(String address) throws IOException {
    try {
      URI uri = URI.create(address);
      InetSocketAddress host = new InetSocketAddress(uri.getHost(), uri.getPort());
      if (host.isUnresolved()) {
        throw new IOException("unknown host");
      }
      socket.connect(host, CONNECT_MILLIS);
      socket.setSoTimeout(Link.POLL_MILLIS);
      socket.setTcpNoDelay(true);
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  /** Whether this is a well-formed TCP address. */
  static boolean handles(String address) {
    try {
      URI uri = new URI(address);
      return address.equals(SCHEME + uri.getHost() + ":" + uri.getPort())
          && uri.getPort() > 0
          && uri.getPort() <= 0xFFFF;
    } catch (URISyntaxException e) {
      return false;
    }
  }

  @Override
  public void write(byte[] bytes) throws IOException {
    socket.getOutputStream().write(bytes);
  }

  @Override
  public int read(byte[] buffer) throws IOException {
    try {
      return socket.getInputStream().read(buffer);
    } catch (SocketTimeoutException silence) {
      return 0;
    }
  }

  @Override
  public int available() throws IOException {
    return socket.getInputStream().available();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
