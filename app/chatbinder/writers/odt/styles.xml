<office:styles>
<style:default-style style:family="paragraph">
<style:paragraph-properties fo:orphans="2" fo:widows="2" style:tab-stop-distance="20pt" style:writing-mode="lr-tb"/>
<style:text-properties {language} style:letter-kerning="true"
 style:font-name-asian="Asian" style:font-name-complex="Complex"/>
</style:default-style>
<style:default-style style:family="text"/>
<style:default-style style:family="graphic"/>
<style:default-style style:family="table"/>
<style:default-style style:family="table-row"/>
<style:default-style style:family="table-cell"/>
{named}
<style:style style:name="Index_20_Link" style:display-name="Index Link" style:family="text"/>
<style:style style:name="Graphics" style:family="graphic">
<style:graphic-properties text:anchor-type="as-char" style:vertical-pos="top" style:vertical-rel="baseline"/>
</style:style>
<style:style style:name="Formula" style:family="graphic">
<style:graphic-properties text:anchor-type="as-char" style:vertical-pos="middle" style:vertical-rel="text"
 fo:margin-left="0.5pt" fo:margin-right="0.5pt"/>
</style:style>
<text:notes-configuration text:note-class="footnote" text:default-style-name="Footnote"
 text:citation-body-style-name="Footnote_20_anchor"
 style:num-format="1" style:num-suffix=" "
 text:footnotes-position="page" text:start-numbering-at="document"/>
</office:styles>
<office:automatic-styles>
{automatic}
<style:page-layout style:name="Page">
<style:page-layout-properties fo:page-width="{width}" fo:page-height="{height}" fo:margin-top="{edge}"
 fo:margin-bottom="{edge}" fo:margin-left="{margin}" fo:margin-right="{margin}" style:writing-mode="lr-tb">
<style:footnote-sep style:width="0.5pt" style:rel-width="25%" style:color="#{hairline}" style:line-style="solid"
 style:adjustment="{note_rule}" style:distance-before-sep="8pt" style:distance-after-sep="4pt"/>
</style:page-layout-properties>
<style:header-style><style:header-footer-properties fo:min-height="{edge}" fo:margin-bottom="{above_text}"/></style:header-style>
<style:footer-style><style:header-footer-properties fo:min-height="{edge}" fo:margin-top="{below_text}"/></style:footer-style>
</style:page-layout>
</office:automatic-styles>
<office:master-styles>
<style:master-page style:name="Standard" style:page-layout-name="Page">
<style:header>{header}</style:header>
<style:header-first>{first_header}</style:header-first>
<style:footer>
{footer}<text:p text:style-name="Footer">{prefix}<text:page-number text:select-page="current">1</text:page-number></text:p>
</style:footer>
<style:footer-first>
{footer}<text:p text:style-name="Footer">{prefix}<text:page-number text:select-page="current">1</text:page-number></text:p>
</style:footer-first>
</style:master-page>
</office:master-styles>
