<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <files>
    <file>
      <source>../bloomery</source>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>target/bloomery.jar</source>
      <outputDirectory>lib</outputDirectory>
    </file>
  </files>
  <fileSets>
    <fileSet>
      <directory>..</directory>
      <outputDirectory/>
      <includes>
        <include>README*.md</include>
        <include>docs/*</include>
        <include>monitoring/*</include>
      </includes>
    </fileSet>
  </fileSets>
</assembly>
