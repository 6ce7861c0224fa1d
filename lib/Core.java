//JAVA 17+
// picocli comes first: no class archive can hold it, so the JVM searches the jars for it in order.
//DEPS info.picocli:picocli:4.7.7
//DEPS tech.tablesaw:tablesaw-core:0.44.4
//DEPS org.slf4j:slf4j-nop:2.0.12
//DEPS org.knowm.xchart:xchart:4.0.3
//DEPS org.apache.xmlgraphics:batik-svggen:1.20
//DEPS org.apache.pdfbox:pdfbox:3.0.8
//DEPS de.rototor.pdfbox:graphics2d:3.0.5
//DEPS org.ejml:ejml-core:0.46.1
//DEPS org.ejml:ejml-ddense:0.46.1
//DEPS com.fasterxml.jackson.core:jackson-core:2.21.4
//DEPS com.fasterxml.jackson.jr:jackson-jr-objects:2.21.4
//DEPS com.google.guava:guava:33.0.0-jre
//DEPS org.apache.commons:commons-math3:3.6.1
//DEPS com.univocity:univocity-parsers:2.9.1
//DEPS org.jspecify:jspecify:1.0.0
//COMPILE_OPTIONS --add-modules=jdk.incubator.vector -encoding UTF-8 -proc:none -XDstringConcat=inline
//RUNTIME_OPTIONS --add-modules=jdk.incubator.vector --enable-native-access=ALL-UNNAMED
//RUNTIME_OPTIONS -Dsun.misc.unsafe.memory.access=allow -XX:+UseSerialGC -Xms32m
//RUNTIME_OPTIONS -Djdk.incubator.vector.VECTOR_ACCESS_OOB_CHECK=0
//FILES paper.csv=../data/paper.csv
//FILES models/2x2.json=../data/models/2x2.json
//FILES models/3x3.json=../data/models/3x3.json
//FILES models/4x4.json=../data/models/4x4.json
//FILES models/signed-2x2.json=../data/models/signed-2x2.json
//FILES models/signed-3x3.json=../data/models/signed-3x3.json
//FILES models/signed-4x4.json=../data/models/signed-4x4.json
//FILES models/signed-5x5.json=../data/models/signed-5x5.json
//FILES models/signed-6x6.json=../data/models/signed-6x6.json
//FILES models/signed-7x7.json=../data/models/signed-7x7.json
//FILES models/signed-8x8.json=../data/models/signed-8x8.json
//FILES models/hermitian-3x3.json=../data/models/hermitian-3x3.json
//FILES models/hermitian-4x4.json=../data/models/hermitian-4x4.json
//FILES models/hermitian-5x5.json=../data/models/hermitian-5x5.json
//FILES models/hermitian-6x6.json=../data/models/hermitian-6x6.json
//FILES models/vectors-2x2.json=../data/models/vectors-2x2.json
//FILES models/vectors-3x3.json=../data/models/vectors-3x3.json
//FILES models/vectors-4x4.json=../data/models/vectors-4x4.json
//FILES models/hermitian-vectors-3x3.json=../data/models/hermitian-vectors-3x3.json
//SOURCES src/eigenlight/io/package-info.java
//SOURCES src/eigenlight/data/package-info.java
//SOURCES src/eigenlight/data/files/package-info.java
//SOURCES src/eigenlight/optics/package-info.java
//SOURCES src/eigenlight/engine/package-info.java
//SOURCES src/eigenlight/train/package-info.java
//SOURCES src/eigenlight/report/package-info.java
//SOURCES src/eigenlight/cli/package-info.java

/**
 * All that a figure needs: matrices, optics, training, tables and plots, and nothing of the lab.
 *
 * <p>Each package lists its own files by name, since JBang cannot expand a glob over HTTP.
 */
final class Core {
  private Core() {}
}
