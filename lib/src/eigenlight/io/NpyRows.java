package eigenlight.io;

import static eigenlight.io.RowSource.require;
import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An array in NumPy's .npy format, with a row for each run of its last axis. If the last two of
 * three or more axes are equally long, it is a stack, and an empty row follows each matrix.
 */
final class NpyRows implements RowSource {
  private static final int MAX_HEADER = 1 << 16;
  private static final int MAX_FORTRAN_BYTES = 2_000_000_000;
  private static final String CUT_SHORT = "the file ends before its array does";

  private final InputStream in;
  private final ByteOrder byteOrder;
  // NumPy's code, such as f8 for a float of 8 bytes.
  private final String type;
  private final int itemBytes;
  private final int[] shape;
  private final int width;
  private final long rows;
  private final boolean stack;
  // In Fortran's order a row is scattered through the file, so all of it is mapped.
  private final @Nullable ByteBuffer whole;
  private long row;
  private int line;

  NpyRows(InputStream raw) throws IOException {
    in = new BufferedInputStream(raw, 1 << 16);
    boolean wide = read(8, LITTLE_ENDIAN).get(6) > 1;
    int length = wide ? read(4, LITTLE_ENDIAN).getInt() : read(2, LITTLE_ENDIAN).getChar();
    require(length >= 0 && length <= MAX_HEADER, "its .npy header is damaged");
    String header = new String(read(length, LITTLE_ENDIAN).array(), UTF_8);
    Matcher code =
        Pattern.compile("descr.: *.([<>|=])(f[48]|c8|c16|[iu][1248]|b1)\\W").matcher(header);
    require(code.find(), "its array is not of plain numbers; save a.astype(complex) instead");
    byteOrder = code.group(1).equals(">") ? BIG_ENDIAN : LITTLE_ENDIAN;
    type = code.group(2);
    itemBytes = Integer.parseInt(type.substring(1));
    Matcher axes =
        Pattern.compile("shape.: *\\(((?:[1-9]\\d{0,8}+L?,? *){1,32})\\)").matcher(header);
    require(axes.find(), "its array is empty, or its .npy header is damaged");
    shape = Arrays.stream(axes.group(1).split("\\D+")).mapToInt(Integer::parseInt).toArray();
    width = shape[shape.length - 1];
    require(
        width <= NumberRows.MAX_CELLS,
        "its last axis is longer than " + NumberRows.MAX_CELLS + "; put the long axis first");
    double items = Arrays.stream(shape).asDoubleStream().reduce(1, (a, b) -> a * b);
    rows = (long) (items / width);
    stack = shape.length > 2 && shape[shape.length - 2] == width;
    whole = header.matches("(?s).*fortran_order.: *True.*") ? mapped(items * itemBytes) : null;
  }

  /** Through a temporary file, as the stream may be a pipe and the array larger than the heap. */
  private ByteBuffer mapped(double bytes) throws IOException {
    require(
        bytes <= MAX_FORTRAN_BYTES,
        "it is in Fortran's order and above 2 GB; save numpy.ascontiguousarray(a) instead");
    Path file = Files.createTempFile("eigenlight", ".npy");
    try (FileChannel copy = FileChannel.open(file, READ, WRITE, DELETE_ON_CLOSE)) {
      require(copy.transferFrom(Channels.newChannel(in), 0, (long) bytes) == bytes, CUT_SHORT);
      return copy.map(FileChannel.MapMode.READ_ONLY, 0, (long) bytes).order(byteOrder);
    }
  }

  @Override
  public @Nullable Line next() throws IOException {
    if (++line % (width + 1) == 0 && stack) {
      return new Line(line, "", null);
    } else if (row == rows) {
      require(in.read() < 0, "more follows its first array; save one stacked array instead");
      return null;
    }
    ByteBuffer bytes = whole != null ? whole : read(width * itemBytes, byteOrder);
    long first = 0;
    if (whole != null) {
      int[] index = index(row);
      for (int axis = index.length - 1; axis >= 0; axis--) {
        first = first * shape[axis] + index[axis];
      }
    }
    List<Cell> cells = new ArrayList<>(width);
    for (int i = 0; i < width; i++) {
      cells.add(cell(bytes, (int) (whole != null ? first + i * rows : i) * itemBytes));
    }
    row++;
    return new Line(line, "", cells);
  }

  /** NumPy's index of the row, such as "index [4, 0]". */
  @Override
  public String place(int number) {
    long at = number - 1L - (stack ? (number - 1) / (width + 1) : 0);
    return "index " + Arrays.toString(index(Math.max(0, Math.min(at, rows - 1))));
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  private int[] index(long ofRow) {
    int[] index = new int[shape.length - 1];
    long rest = ofRow;
    for (int axis = index.length - 1; axis >= 0; axis--) {
      index[axis] = (int) (rest % shape[axis]);
      rest /= shape[axis];
    }
    return index;
  }

  private Cell cell(ByteBuffer bytes, int at) {
    double real =
        switch (type) {
          case "f8", "c16" -> bytes.getDouble(at);
          case "f4", "c8" -> bytes.getFloat(at);
          case "i8", "u8" -> (double) bytes.getLong(at);
          case "i4", "u4" -> bytes.getInt(at);
          case "i2", "u2" -> bytes.getShort(at);
          default -> bytes.get(at);
        };
    return switch (type.charAt(0)) {
      case 'c' ->
          Cell.number(real, itemBytes == 8 ? bytes.getFloat(at + 4) : bytes.getDouble(at + 8));
      case 'u' -> Cell.number(real < 0 ? real + Math.scalb(1.0, 8 * itemBytes) : real, 0);
      default -> Cell.number(real, 0);
    };
  }

  private ByteBuffer read(int count, ByteOrder order) throws IOException {
    byte[] bytes = in.readNBytes(count);
    require(bytes.length == count, CUT_SHORT);
    return ByteBuffer.wrap(bytes).order(order);
  }
}
