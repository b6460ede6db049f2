from io import BytesIO

from PIL import Image
from playwright.sync_api import expect

from clustering.images.photo import SAMPLE_FILE


def colors_shown(tab):
    """How many the compressed picture has, once it has caught up with the step."""
    figure = tab.page.locator("figure.main").last
    expect(figure).to_have_attribute("aria-busy", "false")
    return figure.locator("canvas").evaluate(
        """(canvas) => {
            const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
            return new Set(new Uint32Array(data.buffer)).size;
        }"""
    )


def upload(tab, name, content):
    tab.page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "", "buffer": content})


def test_the_picture_follows_the_link_the_slider_and_the_step(visit):
    tab = visit("/image?k=5&init=k-means%2B%2B")
    expect(tab.page.get_by_role("link", name="danielbuechele")).to_be_visible()
    assert colors_shown(tab) == 5
    tab.page.get_by_role("slider", name="Colours").fill("12")
    tab.wait()
    assert (colors_shown(tab), tab.state("clusters")) == (12, 12)
    assert tab.query() == {"k": "12", "init": "k-means++"}
    tab.scrub(3)
    expect(tab.sentence).to_contain_text("Colour 2 is")
    assert colors_shown(tab) == 3


def test_an_upload_outlives_a_broken_one_and_downloads_upright_and_whole(visit):
    tab = visit("/image?k=4")
    file, exif = BytesIO(), Image.Exif()
    exif[0x0112] = 6
    Image.open(SAMPLE_FILE).resize((1200, 800)).save(file, "JPEG", exif=exif)
    upload(tab, "**mine**.jpg", file.getvalue())
    expect(tab.player).to_contain_text("Original, 800 × 1200", timeout=20_000)
    upload(tab, "half.jpg", file.getvalue()[:20_000])
    expect(tab.problems).to_contain_text("damaged")
    expect(tab.page.get_by_text("**mine**.jpg", exact=True)).to_be_visible()

    tab.page.get_by_role("button", name="Download").click()
    with tab.page.expect_download() as download:
        tab.page.get_by_role("button", name="Download the PNG").click()
    with Image.open(download.value.path()) as image:
        assert (image.mode, image.size, len(image.getcolors())) == ("P", (800, 1200), 4)
