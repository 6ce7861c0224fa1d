package eigenlight.io;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Typed access to a parsed JSON object. Each error names its key. */
public final class JsonObject {
  private final Map<?, ?> members;
  private final Set<String> asked = new HashSet<>();
  private final List<JsonObject> children = new ArrayList<>();

  private JsonObject(Map<?, ?> members) {
    this.members = members;
  }

  static JsonObject of(@Nullable Object value, String what) {
    if (value instanceof Map<?, ?> map) {
      return new JsonObject(map);
    }
    throw new InputException(what + " must hold a JSON object");
  }

  public boolean has(String key) {
    return members.containsKey(key);
  }

  public String text(String key) {
    return cast(key, member(key), String.class, "text");
  }

  public boolean flag(String key) {
    return cast(key, member(key), Boolean.class, "true or false");
  }

  public int integer(String key) {
    return whole(key, member(key), "a whole number");
  }

  public long longInteger(String key) {
    return member(key) instanceof Long value ? value : integer(key);
  }

  public double number(String key) {
    return finite(key, member(key));
  }

  /** The number, or {@code usual} if the key is absent. */
  public double number(String key, double usual) {
    return has(key) ? number(key) : usual;
  }

  public boolean isText(String key) {
    return members.get(key) instanceof String;
  }

  public List<Integer> integers(String key) {
    List<Integer> integers = new ArrayList<>();
    for (Object item : list(key)) {
      integers.add(whole(key, item, "a list of whole numbers"));
    }
    return integers;
  }

  public double[] numbers(String key) {
    List<?> items = list(key);
    double[] values = new double[items.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = finite(key, items.get(i));
    }
    return values;
  }

  public double[] numbers(String key, int count) {
    double[] values = numbers(key);
    if (values.length != count) {
      throw new InputException("'" + key + "' has " + values.length + " numbers, not " + count);
    }
    return values;
  }

  public List<String> texts(String key) {
    List<String> texts = new ArrayList<>();
    for (Object item : list(key)) {
      texts.add(cast(key, item, String.class, "a list of texts"));
    }
    return texts;
  }

  /** The constant that the key names. */
  public <E extends Enum<E>> E choice(String key, Class<E> type) {
    return Names.parse(type, text(key), key);
  }

  public JsonObject object(String key) {
    JsonObject child = of(member(key), "'" + key + "'");
    children.add(child);
    return child;
  }

  void rejectUnreadKeys() {
    for (Object key : members.keySet()) {
      if (!asked.contains(key.toString())) {
        throw new InputException("unknown key '" + key + "'");
      }
    }
    for (JsonObject child : children) {
      child.rejectUnreadKeys();
    }
  }

  private List<?> list(String key) {
    return cast(key, member(key), List.class, "a list");
  }

  private Object member(String key) {
    Object value = members.get(key);
    if (value == null) {
      throw new InputException("'" + key + (has(key) ? "' is null" : "' is missing"));
    }
    asked.add(key);
    return value;
  }

  // NumPy and MATLAB write 4 as 4.0.
  private static int whole(String key, @Nullable Object value, String expected) {
    if (value instanceof Number number && number.doubleValue() == number.intValue()) {
      return number.intValue();
    }
    throw new InputException("'" + key + "' must be " + expected);
  }

  private static double finite(String key, @Nullable Object value) {
    if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      return number.doubleValue();
    }
    String found = value instanceof String ? "the text \"" + value + '"' : String.valueOf(value);
    throw new InputException("'" + key + "' holds " + found + " where a finite number belongs");
  }

  private static <T> T cast(String key, @Nullable Object value, Class<T> type, String expected) {
    if (!type.isInstance(value)) {
      throw new InputException("'" + key + "' must be " + expected);
    }
    return type.cast(value);
  }
}
