package eigenlight.io;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/** A fault that the user can mend. Scripts print its message on one line, with no stack trace. */
public class InputException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  // JShell prints the stack and the cause of whatever has them, which would bury the message.
  private static final boolean IN_SHELL = Boolean.getBoolean("eigenlight.shell");

  public InputException(String message) {
    this(message, null);
  }

  public InputException(String message, @Nullable Throwable cause) {
    super(message, IN_SHELL ? null : cause, true, !IN_SHELL);
  }

  /** A failed file operation, such as {@code of("cannot read " + file, e)}. */
  public static InputException of(String action, IOException cause) {
    return new InputException(action + ": " + reason(cause), cause);
  }

  /** Throws unless the condition holds. The message is built either way: keep it off hot paths. */
  public static void require(boolean condition, String message) {
    if (!condition) {
      throw new InputException(message);
    }
  }

  private static String reason(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "no such file or folder";
    } else if (e instanceof AccessDeniedException) {
      return "permission denied";
    } else if (e instanceof FileAlreadyExistsException) {
      return "a file is in the way";
    } else if (e instanceof CharacterCodingException) {
      return "it is not UTF-8 text; save it as UTF-8";
    } else if (e instanceof FileSystemException system && system.getReason() != null) {
      return system.getReason();
    }
    return String.valueOf(e.getMessage());
  }
}
