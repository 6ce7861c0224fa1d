package eigenlight.report;

import de.rototor.pdfbox.graphics2d.PdfBoxGraphics2D;
import de.rototor.pdfbox.graphics2d.PdfBoxGraphics2DFontTextDrawer;
import java.awt.Color;
import java.awt.Font;
import java.awt.FontFormatException;
import java.awt.font.TextAttribute;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.text.AttributedCharacterIterator;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.common.PDRectangle;
import org.apache.pdfbox.pdmodel.font.PDFont;
import org.apache.pdfbox.pdmodel.font.PDType0Font;
import org.apache.pdfbox.pdmodel.graphics.state.RenderingMode;
import org.jspecify.annotations.Nullable;

/** A figure as a PDF of its printed size, with real text in an embedded font. */
final class Pdf {
  private Pdf() {}

  static void write(Sheet sheet, OutputStream out) throws IOException {
    double scale = sheet.pointsPerUnit();
    PDRectangle size =
        new PDRectangle((float) (scale * sheet.width()), (float) (scale * sheet.height()));
    try (PDDocument document = new PDDocument();
        InputStream font = Lettering.openFont();
        TextDrawer text = new TextDrawer(PDType0Font.load(document, font))) {
      PdfBoxGraphics2D graphics = new PdfBoxGraphics2D(document, size);
      graphics.setFontTextDrawer(text);
      graphics.scale(scale, scale);
      sheet.paint(graphics);
      graphics.dispose();
      PDPage page = new PDPage(size);
      document.addPage(page);
      try (PDPageContentStream content = new PDPageContentStream(document, page)) {
        content.drawForm(graphics.getXFormObject());
      }
      // Left alone, the identifier comes from the clock, and no two runs give the same file.
      document.setDocumentId(0L);
      document.save(out);
    }
  }

  private static final class TextDrawer extends PdfBoxGraphics2DFontTextDrawer {
    private final PDFont embedded;

    TextDrawer(PDFont embedded) {
      this.embedded = embedded;
    }

    @Override
    protected boolean hasDynamicFontMapping() {
      return true;
    }

    // Text in any other font becomes outlines.
    @Override
    protected @Nullable PDFont mapFont(Font font, IFontTextDrawerEnv env) {
      return font.getFamily().equals(Lettering.FONT.getFamily()) ? embedded : null;
    }

    // The font comes in one weight, so bold letters are thickened with a stroke.
    @Override
    public void drawText(AttributedCharacterIterator text, IFontTextDrawerEnv env)
        throws IOException, FontFormatException {
      PDPageContentStream content = env.getContentStream();
      content.saveGraphicsState();
      if (text.getAttribute(TextAttribute.FONT) instanceof Font font && font.isBold()) {
        content.setRenderingMode(RenderingMode.FILL_STROKE);
        content.setStrokingColor(Color.BLACK);
        content.setLineWidth(font.getSize2D() / 22);
      }
      super.drawText(text, env);
      content.restoreGraphicsState();
    }
  }
}
