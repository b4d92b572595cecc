<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.bloomery</groupId>
    <artifactId>bloomery-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>bloomery-native</artifactId>
  <description>An optional batch kernel in C, for Linux on x86-64.</description>

  <properties>
    <module.name>dev.bloomery.jni</module.name>
    <unpublished>false</unpublished>
    <c.strict>false</c.strict>
    <c.flags>-s</c.flags>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.bloomery</groupId>
      <artifactId>bloomery-core</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>-Xmx512m -XX:MaxDirectMemorySize=2g -XX:+UseSerialGC -XX:TieredStopAtLevel=1</argLine>
        </configuration>
        <executions>
          <execution>
            <id>avx2</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <systemPropertyVariables>
                <bloomery.native>avx2</bloomery.native>
              </systemPropertyVariables>
              <groups>kernel</groups>
              <reportNameSuffix>avx2</reportNameSuffix>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>linux-x86-64</id>
      <activation>
        <os>
          <name>linux</name>
          <arch>amd64</arch>
        </os>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <version>3.5.1</version>
            <executions>
              <execution>
                <id>compile-c</id>
                <phase>compile</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>sh</executable>
                  <arguments>
                    <argument>${project.basedir}/src/main/c/compile</argument>
                    <argument>${java.home}</argument>
                    <argument>${project.build.outputDirectory}/dev/bloomery/jni/libbloomery-linux-x86-64.so</argument>
                    <argument>${c.strict}</argument>
                    <argument>${c.flags}</argument>
                  </arguments>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <profile>
      <id>lint</id>
      <properties>
        <c.strict>true</c.strict>
      </properties>
    </profile>

    <!-- Tests the kernel under the sanitizers; see docs/off-heap.md. The property is the path of libasan.so. -->
    <profile>
      <id>asan</id>
      <activation>
        <property>
          <name>asan</name>
        </property>
      </activation>
      <properties>
        <c.strict>true</c.strict>
        <c.flags>-fsanitize=address,undefined</c.flags>
      </properties>
      <build>
        <!-- Apart from the usual build, because this library loads only beside libasan. -->
        <directory>${project.basedir}/target/asan</directory>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <configuration>
              <groups>kernel</groups>
              <environmentVariables>
                <LD_PRELOAD>${asan}</LD_PRELOAD>
                <!-- The JVM handles its own faults, and frees nothing at its exit. -->
                <ASAN_OPTIONS>handle_segv=0:detect_leaks=0</ASAN_OPTIONS>
                <UBSAN_OPTIONS>halt_on_error=1</UBSAN_OPTIONS>
              </environmentVariables>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
