<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-bayes-workbench">
    <comment>Bayes Workbench project</comment>
    <icon name="bayes-workbench"/>
    <glob pattern="*.bayes"/>
  </mime-type>
</mime-info>
