package eigenlight.instruments;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A free TCP port that only this computer can reach. */
public final class Loopback implements Endpoint {
  private static final String HOST = "127.0.0.1";

  private final ServerSocket server;
  private final Set<Socket> clients = ConcurrentHashMap.newKeySet();

  @SuppressWarnings("AddressSelection") // A literal has one address.
  public Loopback() throws IOException {
    server = new ServerSocket(0, 0, InetAddress.getByName(HOST));
  }

  @Override
  public String address() {
    return "tcp://" + HOST + ":" + server.getLocalPort();
  }

  @Override
  public void serve(Conversation conversation) throws IOException {
    while (true) {
      Socket client = server.accept();
      clients.add(client);
      Daemon.start(
          "client of " + address(),
          () -> {
            try (client) {
              client.setTcpNoDelay(true);
              conversation.run(client.getInputStream(), client.getOutputStream());
            } finally {
              clients.remove(client);
            }
          });
    }
  }

  @Override
  public void close() throws IOException {
    server.close();
    for (Socket client : clients) {
      client.close();
    }
  }
}
