package eigenlight.notebook;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.dflib.jjava.jupyter.channels.ShellReplyEnvironment;
import org.dflib.jjava.jupyter.messages.Message;
import org.dflib.jjava.jupyter.messages.MessageType;
import org.dflib.jjava.jupyter.messages.request.HistoryRequest;

/** The cells that this kernel has run, which Jupyter's consoles recall with the arrow keys. */
final class History {
  private static final int SESSION = 1;

  private record Cell(int number, String code) {}

  private final List<Cell> cells = new ArrayList<>();

  void add(int number, String code) {
    cells.add(new Cell(number, code));
  }

  /** JJava's own reply would write each entry as an object, where Jupyter expects a list. */
  @SuppressWarnings("unchecked")
  void answer(ShellReplyEnvironment env, Message<HistoryRequest> request) {
    List<Object> entries = new ArrayList<>();
    for (Cell cell : find(request.getContent())) {
      Object text = request.getContent().includeOutput() ? List.of(cell.code(), "") : cell.code();
      entries.add(List.of(SESSION, cell.number(), text));
    }
    MessageType<Object> type = (MessageType<Object>) (MessageType<?>) MessageType.HISTORY_REPLY;
    env.setBusyDeferIdle();
    env.reply(new Message<>(request, type, Map.of("status", "ok", "history", entries)));
  }

  // A limit that the request leaves out arrives as 0.
  private List<Cell> find(HistoryRequest request) {
    if (request instanceof HistoryRequest.Range range) {
      int end = range.getStop() > 0 ? range.getStop() : Integer.MAX_VALUE;
      return cells.stream()
          .filter(c -> c.number() >= range.getStart() && c.number() < end)
          .toList();
    } else if (request instanceof HistoryRequest.Search search) {
      // In the pattern, * stands for any text and ? for any character.
      String regex =
          Pattern.quote(search.getPattern()).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q");
      List<Cell> found = cells.stream().filter(c -> c.code().matches("(?s)" + regex)).toList();
      return last(search.getMaxReturnLength(), found);
    }
    return last(((HistoryRequest.Tail) request).getMaxReturnLength(), cells);
  }

  private static List<Cell> last(int count, List<Cell> all) {
    return all.subList(count > 0 ? Math.max(0, all.size() - count) : 0, all.size());
  }
}
