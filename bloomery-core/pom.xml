<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.bloomery</groupId>
    <artifactId>bloomery-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>bloomery-core</artifactId>
  <description>Keys, sizing, filters and the file format.</description>

  <properties>
    <module.name>dev.bloomery</module.name>
    <unpublished>false</unpublished>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.dynatrace.hash4j</groupId>
      <artifactId>hash4j</artifactId>
      <version>0.31.0</version>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <!-- Apart from the rest, because javac always warns about an incubating module. -->
          <execution>
            <id>vector-kernel</id>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/src/main/java</root>
                <root>${project.basedir}/src/vector/java</root>
              </compileSourceRoots>
              <includes>
                <include>module-info.java</include>
                <include>**/VectorKernel.java</include>
              </includes>
              <failOnWarning>false</failOnWarning>
              <!-- The release option hides classes that the Vector API needs on newer JDKs. -->
              <release combine.self="override"/>
              <source>17</source>
              <target>17</target>
              <compilerArgs combine.children="append">
                <arg>--add-modules=jdk.incubator.vector</arg>
                <arg>--add-reads=dev.bloomery=jdk.incubator.vector</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>-Xmx1g</argLine>
        </configuration>
        <executions>
          <execution>
            <id>vector-kernel</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <argLine>-Xmx1g --add-modules jdk.incubator.vector -Dbloomery.test.vector=true</argLine>
              <groups>kernel</groups>
              <reportNameSuffix>vector</reportNameSuffix>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- .ci/quick runs these tests by their ids, so that the other modules need not wait for them. -->
    <profile>
      <id>quick</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <execution>
                <id>default-test</id>
                <phase>none</phase>
              </execution>
              <execution>
                <id>vector-kernel</id>
                <phase>none</phase>
                <configuration>
                  <includes>
                    <include>KernelTest</include>
                  </includes>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- Fuzzes the file reader; see docs/file-format.md. -->
    <profile>
      <id>fuzz</id>
      <properties>
        <fuzz.seconds>600</fuzz.seconds>
      </properties>
      <dependencies>
        <dependency>
          <groupId>com.code-intelligence</groupId>
          <artifactId>jazzer</artifactId>
          <version>0.30.0</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <version>3.5.1</version>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <classpathScope>test</classpathScope>
              <arguments>
                <argument>-Xmx256m</argument>
                <argument>-cp</argument>
                <classpath/>
                <argument>com.code_intelligence.jazzer.Jazzer</argument>
                <argument>--target_class=dev.bloomery.FuzzedFileTest</argument>
                <argument>--instrumentation_includes=dev.bloomery.**</argument>
                <argument>--reproducer_path=target</argument>
                <argument>-artifact_prefix=src/test/resources/fuzz/</argument>
                <argument>-max_total_time=${fuzz.seconds}</argument>
                <argument>-max_len=2048</argument>
                <argument>-timeout=20</argument>
                <argument>-use_value_profile=1</argument>
                <argument>-create_missing_dirs=1</argument>
                <!-- New inputs go to the first folder, and the next run carries on from them. -->
                <argument>target/fuzz-corpus</argument>
                <argument>src/test/resources/golden</argument>
              </arguments>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
